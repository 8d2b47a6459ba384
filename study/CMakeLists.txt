find_library(svm svm REQUIRED)
tryst_layer(study USES machine mapping programs)
target_link_libraries(tryst_study PRIVATE ${svm})
