"""One folder for each analysis, and the only list of them. Exports follow its order."""

from termlens.analyses.codes.analysis import CodesAnalysis
from termlens.analyses.compare.analysis import CompareAnalysis
from termlens.analyses.drivers.analysis import DriversAnalysis
from termlens.analyses.languages.analysis import LanguagesAnalysis
from termlens.analyses.meaning.analysis import MeaningAnalysis
from termlens.analyses.overview.analysis import OverviewAnalysis
from termlens.analyses.report.analysis import ReportAnalysis
from termlens.analyses.sentiment.analysis import SentimentAnalysis
from termlens.analyses.templates.analysis import TemplatesAnalysis
from termlens.analyses.terms.analysis import TermsAnalysis
from termlens.analyses.topics.analysis import TopicsAnalysis
from termlens.engine.analysis import Analysis

ANALYSES: list[Analysis] = [
    TermsAnalysis(),
    MeaningAnalysis(),
    SentimentAnalysis(),
    DriversAnalysis(),
    TopicsAnalysis(),
    CodesAnalysis(),
    CompareAnalysis(),
    TemplatesAnalysis(),
    LanguagesAnalysis(),
    OverviewAnalysis(),
    ReportAnalysis(),
]
