"""Operations across a subgroup or a workgroup."""
