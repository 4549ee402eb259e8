"""The skills in the pictures, written for that purpose: plugin -> name -> description."""

OWN = {
    "release-notes": "Draft release notes from the commits since the last tag, grouped by what "
    "a user would notice. Use when a version is about to ship.",
    "standup": "Summarise yesterday's commits and open pull requests as a short stand-up note.",
    "explain-error": "Explain a stack trace or compiler error, find the line at fault and "
    "propose the smallest fix.",
    "deploy-prod": "Deploy the current tag to production and watch the rollout.",
}

PLUGINS = {
    "docs": {
        "pdf": "Read, merge, split and rotate PDF files, and extract their text and tables. Use "
        "whenever a task starts or ends with a .pdf file.",
        "pdf-forms": "Fill out a PDF form from a record or a spreadsheet row, check that every "
        "required field has a value, and flatten the result. Use for applications, tax forms "
        "and contracts that need signing.",
        "ocr": "Turn a scanned PDF or a photo of a page into searchable text, keeping its layout.",
        "slides": "Build a slide deck from an outline, with speaker notes, and export it as "
        "PowerPoint or PDF.",
        "spreadsheet": "Create and repair Excel workbooks: formulas, pivot tables, number "
        "formats and charts. Use for .xlsx and .csv files.",
        "word": "Write and edit Word documents with styles, comments and tracked changes.",
        "invoice": "Make an invoice from a time sheet, with tax and totals, as a PDF.",
        "diagram": "Draw architecture, sequence and entity diagrams in Mermaid from code or prose.",
        "translate": "Translate a document and keep its formatting, code samples and glossary.",
    },
    "infra": {
        "k8s-debug": "Find out why a Kubernetes pod is pending, crashing or out of memory, from "
        "its events, logs and resource limits.",
        "helm-chart": "Write or upgrade a Helm chart, with values for each environment and a "
        "rendered diff before anything is applied.",
        "terraform-plan": "Read a Terraform plan, flag what would be destroyed or replaced, and "
        "suggest moved blocks that avoid it.",
        "dockerfile": "Shrink a container image with build stages, cached layers and a user "
        "that is not root.",
        "ci-cache": "Speed up a slow CI pipeline by caching dependencies and splitting tests.",
        "tls-certs": "Diagnose expired or mismatched TLS certificates and automate their renewal.",
        "postmortem": "Write a blameless incident report from the timeline, alerts and chat log.",
        "cloud-costs": "Break a cloud bill down by service and team, and list idle resources.",
    },
    "data": {
        "slow-query": "Tune a slow Postgres query: read its plan, choose an index and measure "
        "the difference.",
        "migration": "Change a database schema with no downtime, in steps that can each be "
        "rolled back.",
        "dbt-model": "Write a dbt model with tests, documentation and incremental loading.",
        "clean-table": "Profile a messy table, then fix its types, duplicates and missing values.",
        "ab-test": "Size an A/B test, and judge its result with confidence intervals.",
        "report": "Turn a notebook into a report for readers who do not code, as HTML or PDF.",
    },
    "web": {
        "a11y-audit": "Audit a page for accessibility: contrast, focus order, labels and what a "
        "screen reader says.",
        "form-validation": "Validate a web form in the browser and on the server from one schema.",
        "e2e-tests": "Write Playwright tests for a user journey, and cure flaky ones.",
        "bundle-size": "Find what makes a JavaScript bundle large, and split or drop it.",
        "print-styles": "Add print CSS so that a page saves as a tidy PDF.",
    },
    "git": {
        "commit": "Split the working tree into small commits whose messages say why.",
        "bisect": "Find the commit that broke a test with git bisect, running it unattended.",
        "conflicts": "Resolve merge or rebase conflicts by reading what each side meant to do.",
    },
}

FRONTMATTER = {
    "deploy-prod": "disable-model-invocation: true\nargument-hint: <tag>",
    "pdf-forms": "argument-hint: <form.pdf> [data.csv]",
    "pdf": "argument-hint: <file.pdf>",
}

# A prompt, what the scripted model searches for (if it does), and the skill it then invokes.
CONVERSATIONS = [
    ("Fill out this PDF form from the spreadsheet row", "", "docs:pdf-forms"),
    ("The checkout page takes ages to load its orders", "slow postgres query", "data:slow-query"),
    ("Why is my Kubernetes pod crashing?", "", "infra:k8s-debug"),
    ("Tidy up my work and save it", "git commit", "git:commit"),
    ("Split the working tree into small commits", "", "git:commit"),
    ("Order lunch for the team", "order food", ""),
    ("Is this JavaScript bundle too large?", "", ""),
]
