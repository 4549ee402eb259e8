"""What settings.json should hold after an install or an uninstall, and what to say of it."""

from __future__ import annotations

import os

from tss.install import entries, hook_entry, node_tool, receipt, settings_file
from tss.install.claims import Claims
from tss.install.entries import ALLOW_BASH, ALLOW_POWERSHELL, CAP, DENY_LISTING, Wanted
from tss.install.job import Install, Job, Uninstall
from tss.install.settings_file import SettingsFile
from tss.place import Place


def _profiles_sharing(job: Job) -> list[Place]:
    return job.sharing(lambda place: place.settings)


def _recorded_claims(job: Job, file: SettingsFile) -> Claims | None:
    """From the note in the entries, else from a receipt.

    Of the profiles that share a file, only the first to install saw the earlier cap.
    """
    if noted := entries.claims_in(file.values):
        return noted
    receipts = [job.receipt, *(receipt.read(p.receipt, p) for p in _profiles_sharing(job))]
    known = [record.settings for record in receipts if record and record.settings != Claims()]
    return max(known, key=lambda claims: claims.cap_before is not None, default=None)


def claims_for(job: Job, file: SettingsFile) -> Claims:
    replaced = node_tool.hooks(job.place, file.values) if isinstance(job, Install) else []
    return _recorded_claims(job, file) or entries.presumed_claims(file.values, replaced)


def with_entries(job: Install, file: SettingsFile) -> str:
    settings_file.require_well_formed(file)
    claims = claims_for(job, file)
    rules = {"allow": [ALLOW_BASH]}
    # Once Windows has added its rule, another machine that shares the file leaves it there.
    noted = _recorded_claims(job, file) or Claims()
    if os.name == "nt" or ALLOW_POWERSHELL in noted.rules.get("allow", ()):
        rules["allow"].append(ALLOW_POWERSHELL)
    if not job.preferences.listing:
        rules["deny"] = [DENY_LISTING]
    replaced = node_tool.hooks(job.place, file.values)
    wanted = Wanted(job.preferences.cap, rules, hook_entry.groups(), replaced)
    return entries.add(file.text, claims, wanted)


def without_entries(job: Uninstall, file: SettingsFile) -> str | None:
    claims = claims_for(job, file)
    if not _profiles_sharing(job):
        return entries.remove(file.text, claims, keep_cap=job.keep_cap)
    if entries.claims_in(file.values) or not entries.our_hooks(file.values):
        return file.text
    # The first release's entries name one config folder, perhaps the one that is going.
    cap = next((int(cap) for cap in claims.caps if cap == file.values.get(CAP)), None)
    return entries.add(file.text, claims, Wanted(cap, claims.rules, hook_entry.groups()))


def advise_on_install(job: Install, file: SettingsFile) -> None:
    cap, report = file.values.get(CAP), job.report
    if node_tool.hooks(job.place, file.values):
        report.notes.append(
            "Taking over from the Node version: its hook is replaced, and its cap will go when "
            "you uninstall. Its .mjs files are left for you to delete."
        )
    if job.preferences.cap is None:
        return
    if cap not in (None, job.preferences.cap, *claims_for(job, file).caps):
        report.notes.append(
            f"Your own cap of {cap:.0f} gives way until you uninstall. `--cap {cap:.0f}` keeps it."
        )
    if sharing := file.how_shared():
        report.warnings.append(
            f"{file.name} is {sharing}. Shared settings carry the cap to machines without tss, "
            "where skills then have no descriptions and no search. `tss install --no-cap` leaves "
            "the cap out."
        )


def advise_on_uninstall(job: Uninstall, file: SettingsFile) -> None:
    report = job.report
    for other in _profiles_sharing(job):
        report.notes.append(
            f"{job.place.short(other.config)} shares {file.name} and has tss installed, so the "
            "cap and the hooks stay until you uninstall there too."
        )
    if not _recorded_claims(job, file) and without_entries(job, file) != file.text:
        report.warnings.append("There was no receipt, so any cap from before tss is unknown.")
        if DENY_LISTING in entries.rules_in(file.values, "deny"):
            report.warnings.append(
                f"The deny rule `Skill` is still in {file.name}. Remove it if it came from "
                "`--no-listing`."
            )
