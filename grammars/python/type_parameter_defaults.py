class Box[T = int, *Rest = *tuple[str, ...]]:
    import decimal  # gives: decimal static


type Pair[T = str] = tuple[T, T]
import os  # gives: os static
