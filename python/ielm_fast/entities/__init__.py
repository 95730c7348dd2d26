"""Names, dates and pronouns in English text: their spans, kinds, relations and antecedents."""
