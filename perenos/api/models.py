"""All that runs or trains a model."""

from perenos.jobs.align import WordAligner, align, align_documents
from perenos.jobs.label import RoleLabeller
from perenos.jobs.parse import parse
from perenos.jobs.project_roles import RoleRun
from perenos.jobs.project_trees import TreeRun, project_tree
from perenos.jobs.train_trees import train_projector
from perenos_core.encoder.model import Encoder
from perenos_core.training import Schedule
from projection.align.training import train_aligner
from projection.bootstrap.rounds import bootstrap
from projection.roles.pipeline import Projector
from projection.trees.projector import TreeProjector
from rst.parser.config import Variant
from rst.parser.from_files import train_parser
from rst.parser.model import Parser
from srl.labeller.from_files import train_from_files as train_labeller

__all__ = [
    "Encoder",
    "Parser",
    "Projector",
    "RoleLabeller",
    "RoleRun",
    "Schedule",
    "TreeProjector",
    "TreeRun",
    "Variant",
    "WordAligner",
    "align",
    "align_documents",
    "bootstrap",
    "parse",
    "project_tree",
    "train_aligner",
    "train_labeller",
    "train_parser",
    "train_projector",
]
