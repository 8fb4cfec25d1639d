"""Tables and answers put into words and keyboards, in each language. No I/O but reading the catalogues."""
