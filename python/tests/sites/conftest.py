import pytest

from oncometric import MetricClassifier
from other_site import TRAINING, TRAINING_LABELS


@pytest.fixture(scope="session")
def model():
    return MetricClassifier().fit(TRAINING, TRAINING_LABELS)
