// run_package PACKAGE JOB RESULTS.safetensors
//
// Runs an MPSGraph package on the inputs of a job. It uses only Apple's public
// API of macOS 14, and has never been built or run on a Mac.

#import <Foundation/Foundation.h>
#import <Metal/Metal.h>
#import <MetalPerformanceShadersGraph/MetalPerformanceShadersGraph.h>

// Tells a fault of ours, or of the machine, from a package that was refused.
enum { refused = 1, notTried = 3 };

static void stopUnless(BOOL holds, int status, const char *message) {
  if (holds)
    return;
  fprintf(stderr, "run_package: %s\n", message);
  exit(status);
}

// By their names in a .safetensors file.
static NSDictionary *getTypes(void) {
  return @{
    @"BOOL" : @(MPSDataTypeBool),
    @"I8" : @(MPSDataTypeInt8),
    @"I16" : @(MPSDataTypeInt16),
    @"I32" : @(MPSDataTypeInt32),
    @"I64" : @(MPSDataTypeInt64),
    @"U8" : @(MPSDataTypeUInt8),
    @"U16" : @(MPSDataTypeUInt16),
    @"U32" : @(MPSDataTypeUInt32),
    @"U64" : @(MPSDataTypeUInt64),
    @"F16" : @(MPSDataTypeFloat16),
    @"BF16" : @(MPSDataTypeBFloat16),
    @"F32" : @(MPSDataTypeFloat32),
    @"C64" : @(MPSDataTypeComplexFloat32)
  };
}

static NSDictionary *parse(NSData *text) {
  id object = text ? [NSJSONSerialization JSONObjectWithData:text
                                                     options:0
                                                       error:NULL]
                   : nil;
  stopUnless(object != nil, notTried,
             "a file of the job is missing or damaged");
  return object;
}

static MPSGraphTensorData *readTensor(NSData *file, NSString *name,
                                      id<MTLDevice> device) {
  stopUnless(file != nil, notTried, "the inputs are missing");
  uint64_t headerSize = 0;
  [file getBytes:&headerSize length:8];
  NSDictionary *entry =
      parse([file subdataWithRange:NSMakeRange(8, headerSize)])[name];
  NSArray<NSNumber *> *offsets = entry[@"data_offsets"];
  NSNumber *type = getTypes()[entry[@"dtype"]];
  stopUnless(type != nil, notTried, "an input has an unknown type");
  NSUInteger start = offsets[0].unsignedIntegerValue;
  NSRange range = NSMakeRange(8 + headerSize + start,
                              offsets[1].unsignedIntegerValue - start);
  return [[MPSGraphTensorData alloc]
      initWithDevice:[MPSGraphDevice deviceWithMTLDevice:device]
                data:[file subdataWithRange:range]
               shape:entry[@"shape"]
            dataType:(MPSDataType)type.unsignedIntegerValue];
}

static void writeTensors(NSDictionary *tensors, NSString *path) {
  NSMutableDictionary *header = [NSMutableDictionary dictionary];
  NSMutableData *bytes = [NSMutableData data];
  for (NSString *name in tensors) {
    MPSGraphTensorData *tensor = tensors[name];
    NSString *type =
        [getTypes() allKeysForObject:@(tensor.dataType)].firstObject;
    stopUnless(type != nil, notTried, "a result has an unknown type");
    NSUInteger start = bytes.length;
    NSUInteger size = MPSSizeofMPSDataType(tensor.dataType);
    for (NSNumber *extent in tensor.shape)
      size *= extent.unsignedIntegerValue;
    [bytes increaseLengthBy:size];
    if (size > 0)
      [[tensor mpsndarray] readBytes:(char *)bytes.mutableBytes + start
                         strideBytes:NULL];
    header[name] = @{
      @"dtype" : type,
      @"shape" : tensor.shape,
      @"data_offsets" : @[ @(start), @(start + size) ]
    };
  }
  NSData *text = [NSJSONSerialization dataWithJSONObject:header
                                                 options:0
                                                   error:NULL];
  uint64_t headerSize = text.length;
  NSMutableData *file = [NSMutableData dataWithBytes:&headerSize length:8];
  [file appendData:text];
  [file appendData:bytes];
  stopUnless([file writeToFile:path atomically:YES], notTried,
             "cannot write the results");
}

int main(int argc, char **argv) {
  stopUnless(argc == 4, notTried,
             "expected a package, a job and a file to write");
  NSString *folder = @(argv[2]);
  NSDictionary *job = parse([NSData
      dataWithContentsOfFile:[folder stringByAppendingString:@"/job.json"]]);
  NSData *file =
      [NSData dataWithContentsOfFile:
                  [folder stringByAppendingString:@"/inputs.safetensors"]];
  id<MTLDevice> device = MTLCreateSystemDefaultDevice();
  stopUnless(device != nil, notTried, "this machine has no Metal device");

  NSMutableArray *inputs = [NSMutableArray array];
  NSMutableDictionary *saved = [NSMutableDictionary dictionary];
  for (NSDictionary *port in job[@"inputs"]) {
    [inputs addObject:readTensor(file, port[@"name"], device)];
    // We infer that state is updated in place.
    if ([port[@"state"] boolValue])
      saved[port[@"name"]] = inputs.lastObject;
  }

  MPSGraphExecutable *executable = [[MPSGraphExecutable alloc]
      initWithMPSGraphPackageAtURL:[NSURL fileURLWithPath:@(argv[1])]
             compilationDescriptor:nil];
  stopUnless(executable != nil, refused, "the package was not loaded");
  NSArray *results = [executable runWithMTLCommandQueue:[device newCommandQueue]
                                            inputsArray:inputs
                                           resultsArray:nil
                                    executionDescriptor:nil];
  // A package without the inner values gives only the first of these.
  NSArray *ports = job[@"results"];
  stopUnless(results != nil && results.count <= ports.count, refused,
             "the package gave no results, or too many");
  for (NSUInteger i = 0; i < results.count; ++i)
    saved[ports[i][@"name"]] = results[i];
  writeTensors(saved, @(argv[3]));
  return 0;
}
