// As much of Apple's public API as run_package.m uses, written from memory of
// its documentation. It lets a compiler check the syntax, and proves no more.

#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef signed char BOOL;
typedef unsigned long NSUInteger;
#define YES __objc_yes
#define nil ((id)0)
typedef struct {
  NSUInteger location, length;
} NSRange;
NSRange NSMakeRange(NSUInteger location, NSUInteger length);

__attribute__((objc_root_class))
@interface NSObject
+ (instancetype)alloc;
@end

@protocol NSFastEnumeration
- (NSUInteger)countByEnumeratingWithState:(void *)state
                                  objects:(id __unsafe_unretained[])buffer
                                    count:(NSUInteger)count;
@end

@interface NSString : NSObject
+ (instancetype)stringWithUTF8String:(const char *)text;
- (NSString *)stringByAppendingString:(NSString *)other;
@end

@interface NSURL : NSObject
+ (NSURL *)fileURLWithPath:(NSString *)path;
@end

@interface NSNumber : NSObject
+ (NSNumber *)numberWithUnsignedInt:(unsigned)value;
+ (NSNumber *)numberWithUnsignedInteger:(NSUInteger)value;
@property(readonly) NSUInteger unsignedIntegerValue;
@property(readonly) BOOL boolValue;
@end

@interface NSArray<T> : NSObject <NSFastEnumeration>
+ (instancetype)array;
+ (instancetype)arrayWithObjects:(const T[])objects count:(NSUInteger)count;
- (T)objectAtIndexedSubscript:(NSUInteger)index;
@property(readonly) NSUInteger count;
@property(readonly) T firstObject;
@property(readonly) T lastObject;
@end

@interface NSMutableArray : NSArray
- (void)addObject:(id)object;
@end

@interface NSDictionary : NSObject <NSFastEnumeration>
+ (instancetype)dictionary;
+ (instancetype)dictionaryWithObjects:(const id[])objects
                              forKeys:(const id[])keys
                                count:(NSUInteger)count;
- (id)objectForKeyedSubscript:(id)key;
- (NSArray *)allKeysForObject:(id)object;
@end

@interface NSMutableDictionary : NSDictionary
- (void)setObject:(id)object forKeyedSubscript:(id)key;
@end

@interface NSData : NSObject
+ (instancetype)data;
+ (instancetype)dataWithBytes:(const void *)bytes length:(NSUInteger)length;
+ (instancetype)dataWithContentsOfFile:(NSString *)path;
- (void)getBytes:(void *)buffer length:(NSUInteger)length;
- (NSData *)subdataWithRange:(NSRange)range;
- (BOOL)writeToFile:(NSString *)path atomically:(BOOL)atomically;
@property(readonly) NSUInteger length;
@end

@interface NSMutableData : NSData
- (void)appendData:(NSData *)other;
- (void)increaseLengthBy:(NSUInteger)length;
@property(readonly) void *mutableBytes;
@end

@interface NSJSONSerialization : NSObject
+ (id)JSONObjectWithData:(NSData *)data
                 options:(NSUInteger)options
                   error:(id *)error;
+ (NSData *)dataWithJSONObject:(id)object
                       options:(NSUInteger)options
                         error:(id *)error;
@end

@protocol MTLCommandQueue
@end
@protocol MTLDevice
- (id<MTLCommandQueue>)newCommandQueue;
@end
id<MTLDevice> MTLCreateSystemDefaultDevice(void);

typedef enum : uint32_t {
  MPSDataTypeBool,
  MPSDataTypeInt8,
  MPSDataTypeInt16,
  MPSDataTypeInt32,
  MPSDataTypeInt64,
  MPSDataTypeUInt8,
  MPSDataTypeUInt16,
  MPSDataTypeUInt32,
  MPSDataTypeUInt64,
  MPSDataTypeFloat16,
  MPSDataTypeBFloat16,
  MPSDataTypeFloat32,
  MPSDataTypeComplexFloat32
} MPSDataType;
size_t MPSSizeofMPSDataType(MPSDataType type);

@interface MPSNDArray : NSObject
- (void)readBytes:(void *)buffer strideBytes:(long *)strides;
@end

@interface MPSGraphDevice : NSObject
+ (instancetype)deviceWithMTLDevice:(id<MTLDevice>)device;
@end

@interface MPSGraphTensorData : NSObject
- (instancetype)initWithDevice:(MPSGraphDevice *)device
                          data:(NSData *)data
                         shape:(NSArray<NSNumber *> *)shape
                      dataType:(MPSDataType)dataType;
- (MPSNDArray *)mpsndarray;
@property(readonly) NSArray<NSNumber *> *shape;
@property(readonly) MPSDataType dataType;
@end

@interface MPSGraphExecutable : NSObject
- (instancetype)initWithMPSGraphPackageAtURL:(NSURL *)url
                       compilationDescriptor:(id)descriptor;
- (NSArray<MPSGraphTensorData *> *)
    runWithMTLCommandQueue:(id<MTLCommandQueue>)queue
               inputsArray:(NSArray<MPSGraphTensorData *> *)inputs
              resultsArray:(NSArray<MPSGraphTensorData *> *)results
       executionDescriptor:(id)descriptor;
@end
