"mps.module"() ({
  "mps.func"() <{function_type = () -> tensor<2xf32>, sym_name = "main"}> ({
    %x = "mps.placeholder"() <{name = "x"}> : () -> tensor<2xf32>
    "mps.return"(%x) : (tensor<2xf32>) -> ()
  }) : () -> ()
}) : () -> ()
