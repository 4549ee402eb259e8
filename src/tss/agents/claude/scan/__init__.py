"""What Claude Code would load from the disk. These import slow libraries, so hooks avoid them.

`discovery` is the place to start. It asks `settings` and `restrictions` what is switched on,
`project` and `plugins` where to look, and `loader` and `subagent_types` to read what `disk` finds.
`fileless` adds the built-in skills. `dormant` finds the skills that are not live, `packages` those
that an author is still writing, and `file_faults` what is wrong with any of their files.
"""
