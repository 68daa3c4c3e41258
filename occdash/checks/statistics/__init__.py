"""The statistics that several checks share: arrays in, arrays out."""
