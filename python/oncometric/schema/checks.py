"""Every check between a sample and a call, with what it tells the reader when it fails."""

from typing import NamedTuple

from oncometric.schema.statuses import Status


class Check(NamedTuple):
    """In `reason` and `next_step`, {best} is the nearest class, {choices} those still open, and {parts} a mixture's.

    is_minimum : whether its limit is the least value that passes, or the greatest
    has_limit : false for a plain yes or no, whose value is 1 for yes
    hides : whether a sample that fails it shows no probability or candidates, whichever check it failed first
    """

    title: str
    status: Status
    reason: str
    next_step: str
    is_minimum: bool = False
    has_limit: bool = True
    hides: bool = True


_ANOTHER_DISEASE = "Review the pathology for a disease that the model does not know."
_MORE_TUMOUR = "Test a part of the specimen with more tumour in it."

# A sample takes the status of the first check that it fails.
CHECKS = {
    "gene_coverage": Check(
        "Share of the deciding genes measured",
        Status.FAILED_QC,
        "It lacks too many of the genes that tell the classes apart",
        "Measure the missing genes, or measure the sample again.",
        is_minimum=True,
    ),
    "detected": Check(
        "Share of genes detected",
        Status.FAILED_QC,
        "Too few genes rise above its lowest value",
        "Check the RNA and the sequencing depth, and measure it again.",
        is_minimum=True,
    ),
    "depth": Check(
        "Has the panel's reference genes",
        Status.FAILED_QC,
        "It lacks all of the steady genes by which the panel measures the depth of sequencing",
        "Measure every gene in the model's gene table, also those of little importance.",
        has_limit=False,
    ),
    "scale": Check(
        "On the training samples' scale",
        Status.OUTSIDE_REFERENCE,
        "Its values are on another scale than the training samples'",
        "Check its units. If it comes from another lab or platform, use --site other or adapt the model.",
        has_limit=False,
    ),
    "shift": Check(
        "Distance from the known classes",
        Status.OUTSIDE_REFERENCE,
        "It is far from every known class, as another disease, tissue, lab or platform would be",
        f"If it comes from another lab or platform, use --site other or adapt the model. {_ANOTHER_DISEASE}",
    ),
    "baseline": Check(
        "Shares the training samples' high and low genes",
        Status.OUTSIDE_REFERENCE,
        "Its high and low genes are not those of the training samples, as with log ratios or z-scores",
        "One such sample says nothing alone. Adapt the model on several samples that were processed as it was.",
        is_minimum=True,
    ),
    "markers": Check(
        "Shows the marker genes of its class",
        Status.OUTSIDE_REFERENCE,
        "It does not show any class's marker genes clearly enough for a sample from another site",
        f"Adapt the model to the site, which calls more samples. {_ANOTHER_DISEASE}",
        is_minimum=True,
    ),
    "contrast": Check(
        "Spread of its genes, against its class's",
        Status.OUTSIDE_REFERENCE,
        "Its genes all have much the same value, as in a blank, a failed assay or values logged twice",
        "Check its units and the assay, and measure it again.",
        is_minimum=True,
    ),
    "likeness": Check(
        "Likeness to its class",
        Status.AMBIGUOUS,
        "It is nearest to {best}, but is much less like that class than its own samples are",
        "Confirm the class by another test. It may be impure, or a disease that the model does not know.",
        is_minimum=True,
    ),
    "unknown": Check(
        "How unlike every class it is",
        Status.OUTSIDE_REFERENCE,
        "It fits no known class",
        f"{_ANOTHER_DISEASE} If it comes from another lab or platform, adapt the model.",
    ),
    "mixture_fit": Check(
        "How unlike the best mixture it is",
        Status.OUTSIDE_REFERENCE,
        "It seems to hold two kinds of tissue, but no mixture of known classes fits it",
        _ANOTHER_DISEASE,
    ),
    "off_axis": Check(
        "Distance from the line between the controls",
        Status.OUTSIDE_REFERENCE,
        "It lies neither in a control group nor between the two",
        f"{_ANOTHER_DISEASE} If it comes from another lab or platform, adapt the model.",
    ),
    "mixture": Check(
        "Signs of two classes in one sample",
        Status.MIXED,
        "It looks like a mixture of {parts}",
        "Check the specimen's tumour content, and for contamination. "
        "If one part is healthy tissue, a model trained with --normal can call the other.",
    ),
    "tumour_share": Check(
        "Share of tumour",
        Status.MIXED,
        "It looks like a mixture of {parts}, with too little tumour for a diagnosis",
        _MORE_TUMOUR,
        is_minimum=True,
    ),
    "tumour_unclear": Check(
        "The tumour in it shows clearly",
        Status.MIXED,
        "It looks like a mixture of {parts}, but the tumour does not show clearly",
        _MORE_TUMOUR,
        has_limit=False,
    ),
    "tumour_type": Check(
        "How unusual its tumour is for its class",
        Status.MIXED,
        "It looks like a mixture of {parts}, but the tumour is not typical of that class",
        f"{_MORE_TUMOUR} {_ANOTHER_DISEASE}",
    ),
    "self_match": Check(
        "Does not rest on its own stored label",
        Status.AMBIGUOUS,
        "It is a training sample, or a rerun of one, and a fit without that sample did not confirm its label",
        "Train without that sample and classify it again. If it should be a new patient, check for a swap.",
        has_limit=False,
    ),
    "same_patient": Check(
        "Not a patient of the training cohort",
        Status.AMBIGUOUS,
        "Its patient is in the training cohort, so a call could rest on their earlier label",
        "Train without that patient and classify it again.",
        has_limit=False,
    ),
    "guessing": Check(
        "The model beats guessing (p-value)",
        Status.AMBIGUOUS,
        "The model did not beat guessing on its own held-out samples",
        "Train on more patients, or on classes that differ more in expression.",
        hides=False,
    ),
    "confounding": Check(
        "Its class can be told from a batch",
        Status.AMBIGUOUS,
        "{best} was learned from a batch that held no other class, so the match may be to the batch",
        "Train on batches that mix the classes. If the batch cannot matter, train with --accept-confounding.",
        has_limit=False,
        hides=False,
    ),
    "class_size": Check(
        "Training patients of its class",
        Status.AMBIGUOUS,
        "{best} was learned from one patient, and could not be tested",
        "Confirm {best} by another test, and train on more patients with it.",
        is_minimum=True,
        hides=False,
    ),
    "typicality": Check(
        "How unusual it is for its class",
        Status.AMBIGUOUS,
        "It is nearest to {best}, but is not typical of that class",
        "Confirm the class by another test. It may be an unusual case, a poor sample, or a disease that the "
        "model does not know.",
    ),
    "tumour_signs": Check(
        "Signs of tumour in normal tissue",
        Status.AMBIGUOUS,
        "It is nearest to {best}, but is too much like a tumour to be called normal",
        "Review the specimen for tumour cells, and test another part of it.",
    ),
    "untested_normal": Check(
        "Normal tissue was searched for tumour",
        Status.AMBIGUOUS,
        "It is nearest to {best}, but marker genes alone cannot rule out some tumour in it",
        "Review the specimen for tumour cells, or use a full model that was adapted to this site.",
        has_limit=False,
    ),
    "probability": Check(
        "Probability of its class",
        Status.AMBIGUOUS,
        "No single class is probable enough",
        "Have another test decide between {choices}.",
        is_minimum=True,
        hides=False,
    ),
}
