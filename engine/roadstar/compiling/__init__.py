"""How Python becomes machine code here: the decorators, their cache, and one intrinsic."""
