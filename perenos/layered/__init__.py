"""Both layers together: a document with its roles and its tree."""
