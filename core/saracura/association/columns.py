"""The headings of the tables of rules and of frequent sets."""

from saracura.runtime.messages import Message

RULE, PREMISE, CONSEQUENT = Message("Rule"), Message("If"), Message("Then")
SET, ROWS, OUTCOME = Message("Set"), Message("Rows"), Message("Outcome")
METRICS = {
    "support": Message("Support"),
    "confidence": Message("Confidence"),
    "lift": Message("Lift"),
    "leverage": Message("Leverage"),
    "conviction": Message("Conviction"),
}
