"""From English PropBank's rolesets and numbering to Russian PropBank's."""

from srl.rolesets.convert import RussianRolesets
from srl.rolesets.notes import Note

__all__ = ["Note", "RussianRolesets"]
