"""What a database says of a block's elements, as features and as constraints. docs/evidence.md gives the method."""
