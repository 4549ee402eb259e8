- id: tss-check
  name: tss check
  description: Check that Claude Code can read each changed skill, and that its description can fire.
  entry: tss check --strict
  language: python
  # One process, so that the changed skills are compared with each other.
  require_serial: true
  files: |
    (?x)(
      (^|/)(?i:skill\.md)$
      | (^|/)\.claude/(commands|agents)/.+\.md$
      | (^|/)\.claude/skills/[^/]+\.md$
      | (^|/)\.claude-plugin/(plugin|marketplace)\.json$
    )
