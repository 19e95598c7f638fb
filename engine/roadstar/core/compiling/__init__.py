"""How Python becomes machine code here: the decorators, their type check, their cache, and one intrinsic."""
