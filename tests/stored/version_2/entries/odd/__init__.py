"""Its being a package changes nothing for the entries inside."""
