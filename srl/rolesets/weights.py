"""How much each kind of evidence counts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """A roleset's score is its sense's, plus `arguments` times the scores of the roles that are filled."""

    # An argument in a role.
    core: float = 1.0
    """For any numbered English argument, against losing its number."""
    modifier: float = -2.2
    """For any modifier, against staying one."""
    function: float = 2.0
    """A subject, object or agent phrase in the role that the verb's voice gives it."""
    oblique_subject: float = -1.0
    """A phrase that cannot be a subject in the subject's role."""
    complement: float = 0.7
    clause: float = 0.7
    marker: float = 2.0
    """Its case and preposition signal the role's meaning."""
    concept: float = 0.7
    """Its English role has the same meaning."""
    modifier_concept: float = 1.5
    description: float = 1.0
    themes: float = 0.4
    number: float = 0.4
    counterpart: float = 0.8
    """The role is the counterpart of its English role in a linked roleset."""
    animacy: float = 0.3

    # A sense.
    arguments: float = 0.7
    link: float = 2.5
    lemma: float = 1.2
    """The English verb is that of a linked roleset, or stands in the name."""
    name: float = 2.0
    classes: float = 0.8
    first: float = 1.0
    """For the first sense; the n-th gets an n-th of it."""
    unlisted: float = -1.0
    """The verb is an alias only of another roleset of the file."""
    headword: float = 0.5
    reflexive: float = 0.5
    phrase: float = 4.0
