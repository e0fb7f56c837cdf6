"""Why a clustering went wrong, and which settings repair it."""
