load_from:
  - python_module:
      module_name: lineage_assets.definitions
      attribute: defs
      location_name: lineage-assets
