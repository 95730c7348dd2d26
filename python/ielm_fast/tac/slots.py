"""What kind of value each slot takes."""

# The task description names only the first four; the rest follow 2013, or the slot's meaning.
_SINGLE_2009 = frozenset(
    """per:date_of_birth per:age per:religion org:website per:place_of_birth per:date_of_death
    per:place_of_death per:cause_of_death org:number_of_employees/members org:founded org:dissolved
    org:headquarters gpe:capital gpe:established gpe:population gpe:currency""".split()
)
_SINGLE_2013 = frozenset(
    """per:date_of_birth per:age per:country_of_birth per:stateorprovince_of_birth per:city_of_birth
    per:date_of_death per:country_of_death per:stateorprovince_of_death per:city_of_death
    per:cause_of_death per:religion org:number_of_employees_members org:date_founded
    org:date_dissolved org:country_of_headquarters org:stateorprovince_of_headquarters
    org:city_of_headquarters org:website""".split()
)
SINGLE_VALUED = {2009: _SINGLE_2009, 2013: _SINGLE_2013}
DATE_VALUED = frozenset(
    ["per:date_of_birth", "per:date_of_death", "org:date_founded", "org:date_dissolved"]
)
