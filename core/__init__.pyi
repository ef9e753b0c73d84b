from .access import SERVER as SERVER, is_loopback as is_loopback, read_only as read_only
from .data.dataset import Dataset as Dataset
from .data.fetch import COLLECTIONS as COLLECTIONS, Fetched as Fetched, fetch as fetch
from .data.library import (
    DEMO as DEMO,
    check_name as check_name,
    dataset_names as dataset_names,
    dataset_summary as dataset_summary,
    delete_dataset as delete_dataset,
    deletion_warning as deletion_warning,
    keys_to_delete as keys_to_delete,
    load_dataset as load_dataset,
    suggested_name as suggested_name,
)
from .data.lookup import find_by_name as find_by_name, listed_names as listed_names
from .data.outputs import check_output as check_output, write_table as write_table
from .data.prepare import (
    Request as Request,
    filter_to_add as filter_to_add,
    preview_funnel as preview_funnel,
    recalled_columns as recalled_columns,
    store_reviews as store_reviews,
    store_staged as store_staged,
)
from .data.preparing.filters import (
    FILTERS as FILTERS,
    Filter as Filter,
    Funnel as Funnel,
    nothing_left as nothing_left,
)
from .data.preparing.staging import Reading as Reading, Staged as Staged
from .data.preparing.titles import TITLE_ROLES as TITLE_ROLES, TitleTable as TitleTable
from .data.reading.cells import preview as preview
from .data.reading.columns import (
    MAIN_ROLES as MAIN_ROLES,
    MANY_COLUMNS as MANY_COLUMNS,
    REQUIRED as REQUIRED,
    ROLES as ROLES,
    Choice as Choice,
    choose_columns as choose_columns,
)
from .data.reading.limits import MEGABYTE as MEGABYTE, UPLOAD_BYTES as UPLOAD_BYTES
from .data.reading.locating import files_version as files_version
from .data.reading.questions import Question as Question
from .data.reading.scales import Scale as Scale
from .data.reading.tables import Table as Table, read_table as read_table
from .data.summary import (
    Summary as Summary,
    drop_warning as drop_warning,
    dropped_lines as dropped_lines,
    headline as headline,
    summary_lines as summary_lines,
)
from .errors import (
    InputError as InputError,
    NotTrainedError as NotTrainedError,
    explained_failures as explained_failures,
)
from .explaining.bulk import recommend_all as recommend_all
from .explaining.explain import (
    explain_growing as explain_growing,
    explain_pairs as explain_pairs,
    requests_for as requests_for,
)
from .explaining.explanation import Explanation as Explanation
from .explaining.pairs import (
    asked_attributes as asked_attributes,
    explain_table as explain_table,
    read_candidates as read_candidates,
    read_pairs as read_pairs,
)
from .explaining.recommend import (
    Recommendation as Recommendation,
    Recommendations as Recommendations,
    recommend as recommend,
    shortlist as shortlist,
)
from .explaining.rows import recommendation_table as recommendation_table
from .explaining.selection import user_ratings as user_ratings
from .generators.description import SIZES as SIZES, Decoding as Decoding
from .generators.loading import (
    default_run as default_run,
    load_generator as load_generator,
    showcase_model as showcase_model,
)
from .generators.registry import (
    BUILT_IN as BUILT_IN,
    DEFAULT_MODEL as DEFAULT_MODEL,
    NETWORKS as NETWORKS,
    all_generators as all_generators,
    generator_info as generator_info,
)
from .generators.specs import (
    RunSpec as RunSpec,
    estimate_seconds as estimate_seconds,
    trainable_models as trainable_models,
)
from .generators.variant import run_label as run_label, run_summary as run_summary
from .jobs.first_start import prepare_demo as prepare_demo
from .jobs.kinds import (
    discard as discard,
    perform_now as perform_now,
    reading_job as reading_job,
    study_job as study_job,
    submit_training as submit_training,
    training_job as training_job,
)
from .jobs.queue import (
    Job as Job,
    list_jobs as list_jobs,
    refuse_if_busy as refuse_if_busy,
    stop as stop,
    submit as submit,
)
from .jobs.setup import download_offer as download_offer, setup_models as setup_models
from .metrics.catalog import MEASURES as MEASURES
from .opinions.check import JUDGE as JUDGE, why_unchecked as why_unchecked
from .opinions.counts import TopicCount as TopicCount, topic_counts as topic_counts
from .opinions.export import dataset_opinions as dataset_opinions, file_opinions as file_opinions
from .opinions.models import require_readable as require_readable
from .opinions.reading import read_item as read_item, unread_seconds as unread_seconds
from .progress import Progress as Progress, Update as Update, duration as duration
from .reporting.answers import (
    advice_html as advice_html,
    findings_html as findings_html,
    scorecard_html as scorecard_html,
    study_stylesheet as study_stylesheet,
)
from .reporting.cards import (
    attention_card as attention_card,
    draft_card as draft_card,
    explanation_card as explanation_card,
    recommendation_card as recommendation_card,
    review_cards as review_cards,
    stylesheet as stylesheet,
    table_html as table_html,
)
from .reporting.charts import (
    Chart as Chart,
    discrepancy_by_star as discrepancy_by_star,
    distributions as distributions,
    score_bars as score_bars,
    scorecard_chart as scorecard_chart,
    verdict_chart as verdict_chart,
)
from .reporting.examples import Texts as Texts, largest_misses as largest_misses
from .reporting.product import (
    SIDES as SIDES,
    change_over_time as change_over_time,
    glimpses as glimpses,
    marked_sentences as marked_sentences,
    side_by_side as side_by_side,
    topic_bars as topic_bars,
)
from .reporting.published import (
    CAPTION as CAPTION,
    FINDINGS as FINDINGS,
    published_tables as published_tables,
)
from .reporting.report import report_html as report_html
from .reporting.tables import (
    comparison_table as comparison_table,
    evidence_table as evidence_table,
    latex as latex,
    latex_tables as latex_tables,
    score_tables as score_tables,
)
from .settings import assignments as assignments
from .storage.files import PACKAGE_ROOT as PACKAGE_ROOT, write_bytes as write_bytes
from .storage.spreadsheets import TABLE_WRITERS as TABLE_WRITERS, table_bytes as table_bytes
from .study.advice import RULE as RULE, advice as advice
from .study.comparison import (
    MAX_SOURCES as MAX_SOURCES,
    Comparison as Comparison,
    comparable as comparable,
    compare as compare,
)
from .study.imports import (
    ids_to_fill as ids_to_fill,
    import_output as import_output,
    list_imports as list_imports,
    score as score,
    score_import as score_import,
)
from .study.plan import plan_study as plan_study
from .study.protocols import PROTOCOLS as PROTOCOLS
from .study.questions import (
    HEADLINES as HEADLINES,
    QUESTIONS as QUESTIONS,
    SCORECARD as SCORECARD,
    Verdict as Verdict,
)
from .study.results import (
    Study as Study,
    latest_study as latest_study,
    list_studies as list_studies,
    run_deletion_warning as run_deletion_warning,
)
from .study.settings import (
    StudySettings as StudySettings,
    budget_seconds as budget_seconds,
    default_models as default_models,
)
from .study.sources import CANNED as CANNED, HUMAN as HUMAN
from .training.cluster import default_workers as default_workers
from .training.downloads import Pinned as Pinned
from .training.hardware import describe as describe, pick_device as pick_device
from .training.runs import (
    Run as Run,
    list_runs as list_runs,
    open_run as open_run,
    run_entry as run_entry,
    scan_runs as scan_runs,
)
