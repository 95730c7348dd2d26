"""The IELM benchmark: systems compared on data sets, the parameter study, and their pictures."""
