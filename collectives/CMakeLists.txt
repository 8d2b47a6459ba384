tryst_layer(collectives USES workload)
tryst_embed(tryst_collectives selection_tables ${CMAKE_CURRENT_SOURCE_DIR}/tables/*.table)
