from .core.data.dataset import Dataset as Dataset
from .core.data.library import load_dataset as load_dataset
from .core.data.lookup import Quote as Quote
from .core.data.prepare import prepare as prepare
from .core.errors import InputError as InputError
from .core.explaining.bulk import recommend_all as recommend_all
from .core.explaining.explain import explain as explain, explain_pairs as explain_pairs
from .core.explaining.explanation import Explanation as Explanation
from .core.explaining.recommend import (
    Recommendation as Recommendation,
    Recommendations as Recommendations,
    recommend as recommend,
)
from .core.generators.description import GeneratorInfo as GeneratorInfo
from .core.generators.interface import (
    Attributes as Attributes,
    Generator as Generator,
    Written as Written,
)
from .core.generators.specs import RunSpec as RunSpec, train as train
from .core.opinions.check import Checked as Checked, check as check
from .core.opinions.counts import TopicCount as TopicCount
from .core.study.experiment import run_study as run_study
from .core.study.imports import ImportScores as ImportScores, score as score
from .core.study.questions import Verdict as Verdict
from .core.study.results import Study as Study
from .core.study.settings import StudySettings as StudySettings
from .core.training.runs import Run as Run
