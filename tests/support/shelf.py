"""A small collection of skills on unrelated subjects."""

SKILLS = {
    "pdf-forms": "Fill out PDF forms, and flatten the filled fields into the page.",
    "helm-charts": "Write and debug Helm charts for Kubernetes deployments.",
    "sql-tuning": "Speed up slow PostgreSQL queries by reading their plans and adding indexes.",
    "release-notes": "Draft release notes and a changelog from merged pull requests.",
    "image-resize": "Resize, crop and compress PNG and JPEG images.",
    "cron-explain": "Explain a crontab schedule in plain words, with its next run times.",
    "invoice": "Prepare a customer invoice with VAT from a timesheet.",
    "terraform-plan": "Review a Terraform plan for destructive changes to cloud resources.",
}


def stock(home):
    for name, description in SKILLS.items():
        home.skill(name, description, f"Instructions of {name}. {description}")
