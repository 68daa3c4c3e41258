"""The playground: shape a problem, see the detectors' boundaries, and watch it move on the map."""
