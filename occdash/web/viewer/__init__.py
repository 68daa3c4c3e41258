"""The data from which assets/viewer/ draws a map, for every page that has one."""
