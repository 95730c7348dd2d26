"""The paper's method: noun chunks, subwords and a frozen model's attention."""
