"""The few fixed sentences that hooks say to the model."""

ASK_FIRST = (
    "[tss] This skill was invoked with no request. If its instructions need a target (such as a "
    "file, topic or URL) that the conversation has not given, ask for it first. Otherwise go ahead."
)
REBUILDING = "[tss] The skill index is being rebuilt. Search again in a few seconds."
ANSWERED = "[tss] The user has been shown this answer. It needs no action and no repeating:"
