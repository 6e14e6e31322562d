QUESTION = "I have felt low since my divorce and I cannot sleep. What can I do about it?"
ANSWER = (
    "A divorce is a real loss, and grief often shows up at night. It may help to keep a regular "
    "bedtime, and to talk with someone you trust about what this year has been like."
)
DISMISSAL = (
    "What do you want me to say to that? Why ask me? Did you read the form? Which page was it? "
    "Who gave you this number? Have you tried the other office? Do you know what time it closes?"
)


def test_starter_prefers_a_relevant_answer_to_a_longer_dismissive_one(analyze_turns):
    assert len(DISMISSAL.split()) > len(ANSWER.split())
    relevant, dismissive = (
        analyze_turns(QUESTION, ("counselor", answer)).helpfulness for answer in (ANSWER, DISMISSAL)
    )
    assert relevant.starter
    assert relevant.score > dismissive.score
