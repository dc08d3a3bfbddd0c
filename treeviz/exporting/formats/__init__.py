"""The file formats. `treeviz.exporting.registry` gives each its ending."""
