"""The metric properties in words."""

TITLES = {
    "symmetry": "Symmetry",
    "reflexivity": "Reflexivity",
    "identity": "Identity",
    "triangle": "Triangle inequality",
}
STATEMENTS = {
    "symmetry": "d(A, B) = d(B, A)",
    "reflexivity": "d(A, A) = 0",
    "identity": "d(A, B) = 0 only if A = B",
    "triangle": "d(A, C) ≤ d(A, B) + d(B, C)",
}
