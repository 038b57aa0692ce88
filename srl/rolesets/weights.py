"""How much each kind of evidence counts. The values were tuned, coarsely, on rupb-parallel."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """An argument takes a role only where its evidence sums to more than zero."""

    # An argument's form, in a role.
    function: float = 3.4
    """A subject, object or agent phrase in the role that the verb's voice gives it."""
    complement: float = 0.8
    """Any other phrase in the role that an object would have, where there is no object."""
    oblique_subject: float = -2.4
    """A phrase that is neither a subject nor an object in the subject's role."""
    marker: float = 2.6
    """Its case and preposition signal the role's meaning."""
    animacy: float = 0.4
    """For an animate noun, and against an inanimate one, in a person's role."""

    # Its English label, in a role.
    core: float = 2.5
    """For any numbered argument."""
    number: float = 0.6
    concept: float = 0.7
    description: float = 2.4
    modifier: float = -2.3
    """For any modifier."""
    modifier_concept: float = 2.0
    unlike: float = -1.0
    """A modifier shares no meaning with the role."""

    # A sense.
    arguments: float = 0.4
    """The share that it gets of the evidence for its filled roles."""
    unfilled: float = -0.6
    link: float = 1.0
    name: float = 0.8
    classes: float = 0.8
    """It shares a VerbNet class or a FrameNet frame with the English roleset."""
    first: float = 1.0
    """For the first sense; the n-th gets an n-th of it."""
    first_without_english: float = 3.0
    """The same, where the predicate came with no roleset that PropBank has."""
    unlisted: float = -1.5
    """The verb is an alias only of another roleset of the file."""
    reflexive: float = 0.7
    """The verb ends in -ся and the roleset is one for such verbs, or neither."""
    phrase: float = 7.0
    """The other words of its set phrase are there."""
