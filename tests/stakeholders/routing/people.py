"""Two small scripts for the routing tests."""

from stakeholders.script import Person, Topic


def person(*topics: Topic, **extra) -> Person:
    return Person(id="p", name="Pat", role="Clerk", blurb="", fallback="?", topics=topics, **extra)


WORK = Topic(
    id="daily_work",
    about="What the librarian does all day",
    answer="I open up, shelve the returns and staff the desk.",
    examples=(
        "Walk me through your work.",
        "What does a normal day look like?",
        "What are you responsible for?",
        "Can you describe your routine?",
        "What takes up most of your time?",
        "What is your job here?",
    ),
)
FINES = Topic(
    id="fines",
    about="How fines for overdue books are calculated",
    answer="Twenty pence a day, capped at five pounds. Children never pay a fine.",
    facts=("F_fines",),
    examples=(
        "How are fines calculated?",
        "What is the charge for a late book?",
        "Is there a cap on overdue fees?",
        "Who is exempt from fines?",
        "When does a late fee start?",
        "Do children pay for overdue books?",
    ),
)
RENEWALS = Topic(
    id="renewals",
    about="When a loan can be renewed",
    answer="Three renewals, unless somebody has reserved the title.",
    facts=("F_renewals",),
    examples=(
        "How many times can a loan be renewed?",
        "Can a borrower extend a loan?",
        "What blocks a renewal?",
        "Do loans renew automatically?",
        "Can a reserved title be renewed?",
        "How long does a renewal last?",
    ),
)
HOURS = Topic(
    id="opening_hours",
    about="When the branches are open",
    answer="Nine to six, and Saturday mornings.",
    examples=(
        "What are the opening hours?",
        "When do you close?",
        "Are you open on Sundays?",
        "What time does the branch open?",
        "Do you shut on public holidays?",
        "Is there a late opening night?",
    ),
)
BARCODES = Topic(
    id="barcodes",
    about="Why some barcodes in the loans export start with ZZ",
    answer="Those are borrowed from other libraries, and their due dates are not ours.",
    facts=("F_barcodes",),
    requires=(r"\bZZ\d{4}\b",),
    examples=(
        "Why does this barcode start with ZZ?",
        "What are the odd barcodes in the export?",
        "Why is item ZZ1042 missing from the catalogue?",
        "Some barcodes match no item. What are they?",
        "What does the prefix on a barcode mean?",
        "Can I drop rows with an unknown barcode?",
    ),
)
LIBRARIAN = person(WORK, FINES, RENEWALS, HOURS, BARCODES)

ACCOUNTANT = person(
    Topic(id="t1", about="差旅报销的审批流程和金额上限", answer="五千以上要总监签字。"),
    Topic(id="t2", about="每月结账的截止日期", answer="每月二十五号。"),
    Topic(id="t3", about="供应商发票重复入账的原因", answer="扫描了两次。"),
)
