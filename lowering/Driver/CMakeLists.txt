mps_add_room(MPSLowering
  USES kernels/Base kernels/Primitive runtime/Io runtime/Core runtime/Api
       dialect/Support dialect/IR dialect/Builder dialect/Formats
       lowering/Sched lowering/Graph
  SOURCES
    Arguments.cpp
    Compiler.cpp
    ExportFlow.cpp
    ExportProgram.cpp
    Fingerprint.cpp
    HeldWeights.cpp
    KernelCompiler.cpp
    OpenSizes.cpp
    Pipelines.cpp
    PrimitiveSpecs.cpp
    Profile.cpp
    SharingKeys.cpp
    SizeEncoder.cpp
    StepLabels.cpp
    Target.cpp
    VerifyStage.cpp)
