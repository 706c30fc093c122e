/* The interface between compiled OpenACC code and the Offramp runtime. docs/abi.md is the guide.
 *
 * Descriptors are static data of the calling object. A site, an image and a region's code each
 * carry the ABI version that they were compiled for, which fixes the layout of what they point to.
 * The runtime reads every version up to its own, and one program may mix them. Arrays of values are
 * read during the call and never kept. No function here returns after a failure. */
#ifndef OFFRAMP_ABI_H
#define OFFRAMP_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define OFFRAMP_ABI_VERSION 2

/* ---- Directives and their data clauses ---------------------------------------------------- */

typedef struct offramp_source {
  const char *file;
  const char *function;
  uint32_t line;
  uint32_t end_line;
} offramp_source;

enum offramp_action {
  OFFRAMP_COPY,
  OFFRAMP_COPYIN,
  OFFRAMP_COPYOUT,
  OFFRAMP_CREATE,
  OFFRAMP_PRESENT,
  OFFRAMP_NO_CREATE,
  OFFRAMP_DELETE,
  OFFRAMP_ATTACH, /* only the value's `pointer` counts */
  OFFRAMP_DETACH,
  OFFRAMP_UPDATE_SELF,
  OFFRAMP_UPDATE_DEVICE,
  OFFRAMP_DEVICE_RESIDENT,
  OFFRAMP_LINK,
  /* A snapshot, taken when the region is queued, that its gangs initialise their copies from. */
  OFFRAMP_FIRSTPRIVATE
};

enum offramp_item_flag {
  /* The user wrote no clause. If a part of the object is present, that part is used. */
  OFFRAMP_ITEM_IMPLICIT = 1 << 0,
  OFFRAMP_ITEM_ZERO = 1 << 1,
  OFFRAMP_ITEM_ALWAYS_IN = 1 << 2,
  OFFRAMP_ITEM_ALWAYS_OUT = 1 << 3,
  OFFRAMP_ITEM_CAPTURE = 1 << 4,
  OFFRAMP_ITEM_READONLY = 1 << 5,
  /* A const object: it may lie in read-only memory, so it is never copied back. */
  OFFRAMP_ITEM_CONST = 1 << 6,
  /* A bare pointer in a clause: the item is the whole mapping that holds its target. */
  OFFRAMP_ITEM_TARGET = 1 << 7,
  /* With OFFRAMP_ITEM_TARGET: the pointer is a member or element. Version 1 lacks this flag. */
  OFFRAMP_ITEM_MEMBER = 1 << 8,
  /* Since version 2. The value's `pointer` starts a Fortran descriptor in Flang's layout, and
   * attaching it brings its bounds along. */
  OFFRAMP_ITEM_DESCRIPTOR = 1 << 9,
  /* Since version 2. The value's `pointer` starts a std::vector. Two pointers to its ends follow,
   * which are attached along with it. */
  OFFRAMP_ITEM_VECTOR = 1 << 10,
  /* The same for each entry of the item's tables, whose rows may have OFFRAMP_WHOLE_VECTOR. */
  OFFRAMP_ITEM_VECTOR_ROWS = 1 << 11,
  /* Since version 2. Its elements start with the address of a C++ virtual table. A single one
   * stands for the whole object around it, if offramp_register_class has named that table. */
  OFFRAMP_ITEM_POLYMORPHIC = 1 << 12,
  /* Since version 2. The one object that a C++ reference or smart pointer leads to. The region may
   * use any member of it, and it may lie in device memory already. */
  OFFRAMP_ITEM_REFERENT = 1 << 13
};

/* The scalar that an object is made of; OFFRAMP_TYPE_OTHER for mixed structs. */
enum offramp_type {
  OFFRAMP_TYPE_OTHER,
  OFFRAMP_TYPE_I8,
  OFFRAMP_TYPE_I16,
  OFFRAMP_TYPE_I32,
  OFFRAMP_TYPE_I64,
  OFFRAMP_TYPE_U8,
  OFFRAMP_TYPE_U16,
  OFFRAMP_TYPE_U32,
  OFFRAMP_TYPE_U64,
  OFFRAMP_TYPE_F32,
  OFFRAMP_TYPE_F64,
  OFFRAMP_TYPE_POINTER
};

/* What is known at compile time about one variable in one clause. */
typedef struct offramp_item {
  const char *text;  /* as written, such as "grid.u[0:n]" */
  uint8_t action;    /* enum offramp_action */
  uint8_t type;      /* enum offramp_type */
  uint16_t flags;    /* enum offramp_item_flag */
  uint16_t rank;     /* number of bounds; 0 for a whole object */
  uint16_t indirect; /* bit d: the elements of dimension d are pointers to dimension d + 1 */
} offramp_item;

typedef struct offramp_bound {
  int64_t lower;
  int64_t length;
  /* Bytes from one element of this dimension to the next. Since version 2 it may be a negative
   * int64_t, converted. */
  uint64_t stride;
} offramp_bound;

/* The length of a row that has as many elements as its vector. */
#define OFFRAMP_WHOLE_VECTOR INT64_MIN

/* What is known only at run time about an item. */
typedef struct offramp_item_value {
  void *base;                  /* the whole object, or element 0 of the outermost dimension */
  uint64_t size;               /* bytes of the whole object, or of one innermost element */
  const offramp_bound *bounds; /* outermost first */
  void **pointer;              /* where `base` is stored, to attach it if present; or null */
} offramp_item_value;

enum offramp_construct {
  OFFRAMP_PARALLEL,
  OFFRAMP_SERIAL,
  OFFRAMP_KERNELS,
  OFFRAMP_DATA,
  OFFRAMP_ENTER_DATA,
  OFFRAMP_EXIT_DATA,
  OFFRAMP_UPDATE,
  OFFRAMP_HOST_DATA,
  OFFRAMP_DECLARE,
  OFFRAMP_WAIT,
  OFFRAMP_INIT,
  OFFRAMP_SHUTDOWN,
  OFFRAMP_SET
};

enum offramp_site_flag {
  OFFRAMP_SITE_FINALIZE = 1 << 0,
  OFFRAMP_SITE_IF_PRESENT = 1 << 1,
  OFFRAMP_SITE_DEFAULT_PRESENT = 1 << 2
};

/* One directive. */
typedef struct offramp_site {
  uint32_t abi_version;
  uint16_t construct; /* enum offramp_construct */
  uint16_t flags;     /* enum offramp_site_flag */
  offramp_source source;
  const offramp_item *items;
  uint64_t item_count;
} offramp_site;

#define OFFRAMP_WAIT_ALL (-1)
#define OFFRAMP_NO_DEVICE_NUM INT32_MIN

/* The async and wait clauses. A null pointer to this struct means that there are none. */
typedef struct offramp_order {
  int32_t async;      /* a queue, acc_async_noval or acc_async_sync */
  int32_t wait_count; /* or OFFRAMP_WAIT_ALL */
  const int32_t *wait_queues;
  int32_t wait_device; /* the devnum modifier, or OFFRAMP_NO_DEVICE_NUM */
  int32_t reserved;
} offramp_order;

/* Starts a data construct, or a declare directive inside a function. The result goes to the
 * matching offramp_data_end, which takes a null scope as a construct whose `if` was false. */
typedef struct offramp_scope offramp_scope;
offramp_scope *offramp_data_begin(const offramp_site *site, const offramp_item_value *values,
                                  const offramp_order *order);
void offramp_data_end(offramp_scope *scope);

/* Runs enter data, exit data, update or wait, as site->construct says. */
void offramp_directive(const offramp_site *site, const offramp_item_value *values,
                       const offramp_order *order);

/* host_data: the device address of `host`, which belongs to site->items[item]. */
void *offramp_use_device(const offramp_site *site, uint32_t item, void *host);

/* Runs init, shutdown or set. `device_type` is an acc_device_t or acc_device_none without the
 * clause; `device_num` may be OFFRAMP_NO_DEVICE_NUM; `default_async` may be null. */
void offramp_device_directive(const offramp_site *site, int32_t device_type, int32_t device_num,
                              const int32_t *default_async);

/* A declare directive at file scope, from a constructor and a destructor of its object. It starts
 * no device: each device maps the items when it starts. Repeats for one variable are harmless. */
void offramp_register_declare(const offramp_site *site, const offramp_item_value *values);
void offramp_unregister_declare(const offramp_site *site);

/* Since version 2. From a constructor: objects that point to `table` are part of a whole object of
 * `size` bytes, whose virtual functions kernels may call. */
void offramp_register_class(const void *table, uint64_t size);

/* The device type that a program uses when ACC_DEVICE_TYPE is unset (-acc=multicore). */
void offramp_prefer_device_type(int32_t device_type);

/* Since version 2. From now on, an async upload has read pageable memory when its directive
 * returns, as programs written for other compilers expect (-acc). */
void offramp_read_uploads_early(void);

/* Since version 2. From now on, kernels use the host's memory in place (-gpu=mem:unified). */
void offramp_use_unified_memory(void);

/* Since version 2, and in libofframp-managed (-gpu=managed). Like their namesakes, but for memory
 * that the host and the device share. The library also defines free and realloc, so that any code
 * can release such a block. */
void *offramp_managed_malloc(size_t size);
void *offramp_managed_calloc(size_t count, size_t size);
void *offramp_managed_realloc(void *block, size_t size);
void *offramp_managed_aligned_alloc(size_t alignment, size_t size);
int offramp_managed_posix_memalign(void **block, size_t alignment, size_t size);
void offramp_managed_free(void *block);
void *offramp_managed_new(size_t size);
void *offramp_managed_aligned_new(size_t size, size_t alignment);
void offramp_managed_delete(void *block);

/* Since version 2. Waits for the async downloads into a host range whose life is about to end. */
void offramp_await_downloads(const void *host, uint64_t size);

/* Since version 2. While offramp_checks_host_reads is not 0, host code tells the runtime before it
 * reads `count` elements of `size` bytes that lie `stride` bytes apart. */
extern uint8_t offramp_checks_host_reads;
void offramp_host_reads(const char *file, uint32_t line, const void *first, uint64_t size,
                        int64_t stride, uint64_t count);

/* ---- Images and kernels --------------------------------------------------------------------- */

/* A runtime passes over the formats that it does not know. */
enum offramp_code_format {
  OFFRAMP_FORMAT_PTX = 1, /* for its architecture and all later ones */
  OFFRAMP_FORMAT_CUBIN,   /* for its architecture and later ones of the same major version */
  OFFRAMP_FORMAT_OPENCL_C
};

enum offramp_code_flag {
  /* On compute capability 9.0 and later, its OFFRAMP_KERNEL_SELF_ORDERING kernels wait for the
   * kernel before them. In PTX, a line that starts with "//@sm_90 " is code for those devices. */
  OFFRAMP_CODE_SELF_ORDERING = 1 << 0,
  OFFRAMP_CODE_RECURSIVE = 1 << 1, /* its threads need more stack than a driver's default */
  OFFRAMP_CODE_PRINTS = 1 << 2,    /* it has output other than the message of a failure */
  OFFRAMP_CODE_DOUBLE = 1 << 3     /* OpenCL C with a kernel that needs double precision */
};

/* PTX with OFFRAMP_CODE_PRINTS has this 32-bit variable: the most calls of printf in one launch. It
 * starts as what a buffer of OFFRAMP_PRINT_BYTES holds, at OFFRAMP_PRINT_CALL_BYTES a call. */
#define OFFRAMP_PRINT_LIMIT_SYMBOL "offramp_print_limit"
enum { OFFRAMP_PRINT_BYTES = 256 << 20, OFFRAMP_PRINT_CALL_BYTES = 640 };

/* A kernel that a code object lacks. */
typedef struct offramp_omission {
  const char *kernel;
  const char *reason; /* for the user, such as "it allocates memory" */
} offramp_omission;

/* The kernels of an image in one format. */
typedef struct offramp_code_object {
  uint32_t format;       /* enum offramp_code_format */
  uint32_t architecture; /* a compute capability such as 90, or 0 for any */
  uint32_t flags;        /* enum offramp_code_flag */
  uint32_t omission_count;
  const offramp_omission *omissions;
  const void *bytes; /* a text is null-terminated */
  uint64_t size;     /* may be 0 for a text */
} offramp_code_object;

/* The GPU code of one object file: a list of code objects, of which each device loads the one that
 * suits it best. */
typedef struct offramp_image {
  uint32_t abi_version;
  /* Version 1 has these five in place of the list. Each form that is not null counts as one more
   * code object, and the texts are null-terminated. */
  uint32_t cubin_architecture;
  const char *ptx;
  const char *opencl;
  const void *cubin;
  uint64_t cubin_size;
  void *runtime; /* starts null; the runtime's own */
  /* Since version 2. */
  const offramp_code_object *objects;
  uint64_t object_count;
} offramp_image;

/* Since version 2, and optional. From a constructor of the object: lets a device build the image on
 * an idle core before its first launch. */
void offramp_register_image(offramp_image *image);
/* From a destructor of the object. */
void offramp_unregister_image(offramp_image *image);

/* Where a kernel parameter comes from. Every parameter is 8 bytes. In OpenCL C, one that is an
 * address is two parameters: a buffer (global uchar *) and a byte offset (long). */
enum offramp_parameter_kind {
  OFFRAMP_PARAMETER_WORD,     /* region->words[index] */
  OFFRAMP_PARAMETER_ARGUMENT, /* address: of argument `index`; the globals follow the arguments */
  OFFRAMP_PARAMETER_EXTRA,    /* launch->extra[index] */
  OFFRAMP_PARAMETER_STRIP,    /* iterations that a thread runs in a row; chosen with the shape */
  /* Address: OFFRAMP_SCRATCH_HEADER bytes that are zero before and after each kernel, then the
   * bytes that the launch asked for. Kernels of one queue share it. */
  OFFRAMP_PARAMETER_SCRATCH,
  OFFRAMP_PARAMETER_CARRY,  /* address: code->carry_bytes that last for one run of the region */
  OFFRAMP_PARAMETER_STATUS, /* address: the queue's offramp_status */
  /* Address, or null: a 32-bit word that the kernel sets to 1 once all its effects are visible. */
  OFFRAMP_PARAMETER_DONE,
  /* The request's shared_bytes, aligned to 16, for each gang. In PTX this is no parameter but the
   * dynamic shared memory, in OpenCL C it is one local pointer, and on a CPU it is null. */
  OFFRAMP_PARAMETER_SHARED
};

#define OFFRAMP_SCRATCH_HEADER 256

typedef struct offramp_parameter {
  uint32_t kind; /* enum offramp_parameter_kind */
  uint32_t index;
} offramp_parameter;

/* How a kernel reports a failure, having printed what it knows. */
enum offramp_failure {
  OFFRAMP_NO_FAILURE,
  OFFRAMP_FAILED_ASSERT,
  OFFRAMP_FAILED_ABORT,
  /* A call's target has no device code. `line` is then the low half of the host address of that
   * function, or of its entry in a virtual table. */
  OFFRAMP_FAILED_CALL
};
typedef struct offramp_status {
  uint32_t failure; /* enum offramp_failure */
  uint32_t line;
} offramp_status;

/* Runs one gang on the calling thread, with one worker and one lane. */
typedef void offramp_cpu_kernel(const void *parameters, const uint64_t gang[3],
                                const uint64_t gangs[3]);

enum offramp_kernel_flag {
  /* The lanes of a worker synchronise. With several workers, the vector length must be a power of
   * two up to 32 and the device must have warps (NVIDIA); otherwise there is one worker. */
  OFFRAMP_KERNEL_VECTOR_SYNC = 1 << 0,
  OFFRAMP_KERNEL_LOADS_POINTERS = 1 << 1, /* it reaches memory through pointers that it loads */
  OFFRAMP_KERNEL_SERIAL_LOOP = 1 << 2,    /* it holds a loop that could not be run in parallel */
  /* The PTX waits for the kernel before it by itself, so it may be launched ahead (sm_90). */
  OFFRAMP_KERNEL_SELF_ORDERING = 1 << 3,
  /* One gang ends after all the others. Without this, DONE is null unless there is one gang. */
  OFFRAMP_KERNEL_JOINS_GANGS = 1 << 4,
  /* Where the runtime defines OFFRAMP_NVIDIA, the OpenCL C requires the block below. NVIDIA's
   * driver keeps a kernel to 32 registers unless it knows the block. Such a kernel needs no
   * scratch. */
  OFFRAMP_KERNEL_FIXED_BLOCK = 1 << 5,
  OFFRAMP_KERNEL_NO_RECURSION = 1 << 6,  /* OFFRAMP_CODE_RECURSIVE is about other kernels */
  OFFRAMP_KERNEL_EXTRA_POINTERS = 1 << 7 /* some EXTRA parameter is a device address */
};

#define OFFRAMP_FIXED_VECTOR 32
#define OFFRAMP_FIXED_WORKERS 4

#define OFFRAMP_NO_DIMENSION 0xff

/* A block is (vector, workers, 1) and the grid is the gangs. A kernel is right for any number of
 * gangs, for any power of two up to its maxima as vector length and as workers, and any strip. */
typedef struct offramp_kernel {
  const char *name; /* in the image */
  offramp_image *image;
  offramp_cpu_kernel *cpu;
  offramp_cpu_kernel *cpu_v3; /* the same for x86-64-v3, or null */
  const char *ptx_limit;      /* null, or version 1's form of an offramp_omission's reason */
  const char *opencl_limit;
  const offramp_parameter *parameters;
  uint32_t parameter_count;
  uint32_t line;
  uint32_t flags;          /* enum offramp_kernel_flag */
  uint32_t iteration_cost; /* rough instructions in one iteration; UINT32_MAX if unbounded */
  uint16_t max_vector;
  uint16_t max_workers;
  /* Which of launch->extents the lanes, the workers and the strips divide. */
  uint8_t vector_dimension;
  uint8_t worker_dimension;
  uint8_t strip_dimension;
  uint8_t reserved;
  void *runtime; /* starts null; the runtime's own, for the loaded kernel of each context */
} offramp_kernel;

#define OFFRAMP_UNKNOWN_EXTENT UINT64_MAX

enum offramp_launch_flag {
  /* A gang has a fixed cost, such as a reduction, so use no more than fill the device. */
  OFFRAMP_LAUNCH_FEW_GANGS = 1 << 0,
  /* The extents were read from host copies, which may be stale. */
  OFFRAMP_LAUNCH_ESTIMATED = 1 << 1,
  /* The lanes' scratch holds no copies that must be combined, so more gangs cost nothing more. */
  OFFRAMP_LAUNCH_PRIVATE_SCRATCH = 1 << 2
};

/* What one launch has to do. The runtime chooses the shape from it. */
typedef struct offramp_launch_request {
  uint64_t extents[3];    /* iterations to share out along each gang dimension; 1 if unused */
  uint64_t vector_extent; /* iterations of the inner vector loop, if lanes divide no extent */
  uint64_t gangs[3];      /* the user's num_gangs, which is obeyed; otherwise 0 */
  uint32_t workers;       /* preferred, or 0 */
  uint32_t vector;        /* preferred, or 0 */
  uint32_t strip;         /* preferred, or 0 */
  uint32_t flags;         /* enum offramp_launch_flag */
  uint64_t gang_scratch;  /* bytes for each gang, each worker and each lane; multiples of 16 */
  uint64_t worker_scratch;
  uint64_t lane_scratch;
  const uint64_t *extra;
} offramp_launch_request;

enum offramp_variant_flag {
  /* `drive` has another variant to fall back on if the device cannot run this one. */
  OFFRAMP_VARIANT_OPTIONAL = 1 << 0,
  OFFRAMP_VARIANT_NEEDS_WARPS = 1 << 1,    /* it is right only with NVIDIA's warps of 32 threads */
  OFFRAMP_VARIANT_NEEDS_ALL_GANGS = 1 << 2 /* it is right only with the gangs that it wants */
};

/* Since version 2: one of several kernels that do the same work. */
typedef struct offramp_variant {
  offramp_kernel kernel;
  const char *name; /* of its strategy, such as "general"; may be null */
  uint32_t flags;   /* enum offramp_variant_flag */
  /* The one block that it has on a GPU, of any size up to 1,024 threads. If both are 0, the runtime
   * chooses a block as for any kernel. */
  uint16_t vector;
  uint16_t workers;
  /* For `emulated`, or null: the CPU kernel with a call of offramp_check_address before each access
   * through a pointer that it has loaded. */
  offramp_cpu_kernel *cpu_checked;
} offramp_variant;

void offramp_check_address(const void *address);
/* A CPU kernel has allocated this block, or with a size of 0 is about to free it. */
void offramp_note_block(const void *block, uint64_t size);

typedef struct offramp_variant_request {
  offramp_launch_request launch;
  /* The gangs that it wants in each dimension, or 0 for the runtime's choice. It gets fewer if the
   * device's grid or its memory for scratch is too small, and launch.gangs prevails. */
  uint64_t wanted_gangs[3];
  uint64_t shared_bytes; /* for OFFRAMP_PARAMETER_SHARED */
  /* Hints, or 0. The lanes along the rows of a grid, unless many would idle. */
  uint32_t row_lanes;
  /* What each lane should have of vector_extent: with up to a warp of lanes, and with more. */
  uint16_t lane_iterations;
  uint16_t wide_lane_iterations;
} offramp_variant_request;

/* ---- Compute constructs --------------------------------------------------------------------- */

/* How a variable reaches a region. The caller gives one address for each argument, called its
 * slot here. The runtime turns each into words of region->words, from index `word` on. */
enum offramp_argument_kind {
  /* The slot points to `size` bytes, which fill (size + 7) / 8 words. */
  OFFRAMP_ARGUMENT_VALUE,
  /* The slot is itself the one word, as the size of a variable-length array is. */
  OFFRAMP_ARGUMENT_WORD,
  /* The slot is a host object; the word is its device address, by `item` if there is one. */
  OFFRAMP_ARGUMENT_OBJECT,
  /* The slot points to a pointer; the word is its target's device address. That comes from
   * `item`, else from a mapping that holds the target, else the pointer is null or a device
   * address, else its reach is copied in and out. */
  OFFRAMP_ARGUMENT_POINTER,
  /* The slot points to a device address, which is the word. */
  OFFRAMP_ARGUMENT_DEVICEPTR,
  /* The slot is a scalar of `size` bytes with an implicit copy clause. It has two words and then
   * those of its value. If the region only reads it, the value is the current one, fetched from
   * the device if it is present. Otherwise the first word is the device address to store the
   * result at, which holds the old value. The second is 0 if the words hold it too, else 1.
   * If one that is OFFRAMP_ACCESS_EXPOSED may have another name in this run, then for all such the
   * first word is the device address, as for an OBJECT, and the second is OFFRAMP_IN_PLACE. */
  OFFRAMP_ARGUMENT_SCALAR
};

#define OFFRAMP_IN_PLACE 2

#define OFFRAMP_NO_ITEM (-1)

typedef struct offramp_argument {
  const char *text;
  uint8_t kind; /* enum offramp_argument_kind */
  uint8_t type; /* enum offramp_type */
  uint16_t word;
  int32_t item;  /* index into site.items, or OFFRAMP_NO_ITEM */
  uint64_t size; /* for a POINTER with OFFRAMP_REACH_MEMBERS, that of the struct */
} offramp_argument;

enum offramp_global_flag {
  OFFRAMP_GLOBAL_POINTER = 1 << 0, /* it is attached if its target is present */
  OFFRAMP_GLOBAL_CONST = 1 << 1    /* it is never copied back */
};

/* A global variable that the region's callees use. It is an implicit copy item and an OBJECT
 * argument, numbered after the others; their words form the region's table of globals. It is copied
 * back only if the region may write it. */
typedef struct offramp_global {
  const char *text;
  void *host;
  uint64_t size;
  uint32_t word;
  uint32_t is_pointer; /* enum offramp_global_flag; only 0 or 1 in version 1 */
} offramp_global;

/* Since version 2. A pointer inside a global, which is attached if the region copies the global and
 * the target is present. */
typedef struct offramp_global_pointer {
  uint32_t global; /* an index into the globals */
  uint32_t flags;  /* 0 or OFFRAMP_ITEM_VECTOR */
  uint64_t offset;
} offramp_global_pointer;

enum offramp_access {
  OFFRAMP_ACCESS_READ = 1 << 0,
  OFFRAMP_ACCESS_WRITE = 1 << 1,
  OFFRAMP_ACCESS_RESTRICT = 1 << 2, /* the user has promised that no other argument overlaps it */
  /* Its address escapes, so there may be other accesses. A SCALAR with this flag, which is also set
   * for atomic or repeated accesses, must lie in ordinary device memory. */
  OFFRAMP_ACCESS_ESCAPES = 1 << 3,
  /* A SCALAR that the region may also reach through another argument, and can use in place. */
  OFFRAMP_ACCESS_EXPOSED = 1 << 4,
  OFFRAMP_ACCESS_BEHIND_POINTERS = 1 << 5, /* or through a pointer that it loads */
  OFFRAMP_ACCESS_VARIABLE = 1 << 6,        /* it is no part of an array or struct */
  OFFRAMP_ACCESS_READS_FIRST = 1 << 7 /* each byte that the region writes, it has read before */
};

/* Bytes [begin, end) relative to an argument's address. Unknown is [INT64_MIN, INT64_MAX). */
typedef struct offramp_reach {
  int64_t begin;
  int64_t end;
} offramp_reach;

enum offramp_reach_flag {
  /* The bytes at its ends are surely accessed, so it may be copied when there is no data clause. */
  OFFRAMP_REACH_EXACT = 1 << 0,
  /* Since version 2. It is exact only if the tests of data around the accesses allow them all. */
  OFFRAMP_REACH_MASKED = 1 << 1,
  /* Since version 2. It is of a struct, of which the region may use the absent members with the
   * present ones. If it is known, it lies in that struct, and so may be copied too. */
  OFFRAMP_REACH_MEMBERS = 1 << 2
};

/* The kinds of device that need kernels of their own. */
enum offramp_target {
  OFFRAMP_TARGET_CPU, /* a gang is one call of an offramp_cpu_kernel */
  OFFRAMP_TARGET_GPU  /* a gang is a block of threads from an image; also a CPU behind OpenCL */
};

/* One run of a region, as its `drive` function sees it. The runtime owns it. */
typedef struct offramp_region {
  const uint64_t *words;
  /* For each argument and global, the bytes that may be accessed: its mapping, or on shared memory
   * its clause. Unknown otherwise. Only a hint. */
  const offramp_reach *sections;
  uint64_t num_gangs[3]; /* the clauses' values, or 0 */
  uint32_t num_workers;
  uint32_t vector_length;
  int32_t device_type; /* acc_device_t */
  /* 1 if code->wants_disjoint and no argument that is written overlaps another that is used. */
  uint32_t disjoint;
  void *const *slots; /* the caller's, from which `drive` may estimate a loop's extent */
  /* Since version 2. */
  uint32_t target;        /* enum offramp_target */
  uint32_t compute_units; /* multiprocessors, or CPU threads; at least 1 */
} offramp_region;

#define OFFRAMP_VERSIONED_CODE UINT32_MAX

/* What the compiler made of a region's body. By itself it is of version 1. */
typedef struct offramp_region_code {
  /* Launches the region's kernels in order, through the functions for `drive` below. */
  void (*drive)(offramp_region *region);
  /* Given words with host addresses, stores each reach that it can tell from the subscripts. A
   * reach is a superset of the bytes accessed. May be null. */
  void (*measure)(const uint64_t *words, offramp_reach *reaches);
  const uint8_t *access;      /* enum offramp_access, for each argument and global */
  const uint8_t *exact_reach; /* enum offramp_reach_flag, for each argument and global */
  const offramp_global *globals;
  offramp_kernel *kernels;
  uint32_t global_count;
  uint32_t kernel_count; /* OFFRAMP_VERSIONED_CODE inside an offramp_versioned_code */
  uint32_t word_count;   /* of the arguments and the globals */
  uint32_t wants_disjoint;
  uint64_t carry_bytes;
} offramp_region_code;

enum offramp_versioned_code_flag {
  /* No kernel stores through a pointer that it has loaded, such as an attached one. */
  OFFRAMP_NO_INDIRECT_STORES = 1 << 0
};

/* A region's code from version 2 on. It has a version of its own because offramp-link may write it
 * for a site that an earlier compiler wrote. */
typedef struct offramp_versioned_code {
  offramp_region_code code; /* the site points to this; its `kernels` is null */
  uint32_t abi_version;
  uint32_t variant_count;
  offramp_variant *variants;
  const offramp_global_pointer *global_pointers;
  uint32_t global_pointer_count;
  uint32_t flags; /* enum offramp_versioned_code_flag */
} offramp_versioned_code;

typedef struct offramp_compute_site {
  offramp_site site;
  const offramp_argument *arguments;
  uint32_t argument_count;
  uint32_t word_count; /* of the arguments */
  /* The region as serial host code. It takes the words, with host addresses. */
  void (*host)(const uint64_t *words);
  /* Null if the region calls into another file and the program was not linked by offramp-cc. */
  const offramp_region_code *code;
} offramp_compute_site;

enum offramp_compute_flag {
  OFFRAMP_COMPUTE_ON_HOST = 1 << 0, /* `if` was false or `self` was true */
  /* These clauses were given, so their values must be positive. */
  OFFRAMP_COMPUTE_NUM_GANGS = 1 << 1,
  OFFRAMP_COMPUTE_NUM_WORKERS = 1 << 2,
  OFFRAMP_COMPUTE_VECTOR_LENGTH = 1 << 3
};

typedef struct offramp_compute_options {
  int64_t num_gangs[3]; /* unused dimensions are 1 */
  int64_t num_workers;
  int64_t vector_length;
  uint64_t flags; /* enum offramp_compute_flag */
} offramp_compute_options;

/* Runs a compute construct with its data clauses. `order` and `options` may be null. */
void offramp_compute(const offramp_compute_site *site, const offramp_item_value *values,
                     void *const *slots, const offramp_order *order,
                     const offramp_compute_options *options);

enum offramp_sequel {
  OFFRAMP_ANYTHING_FOLLOWS,
  /* The caller does nothing that could tell whether the kernels have started or ended, until it
   * calls offramp_settle or runs another construct. Synchronous data directives may come between.
   */
  OFFRAMP_CONSTRUCT_FOLLOWS
};

/* Since version 2. The same as offramp_compute, but the launches may be replayed as a graph. With
 * OFFRAMP_CONSTRUCT_FOLLOWS it may return while they are held back, and without its wait. */
void offramp_compute_in_run(const offramp_compute_site *site, const offramp_item_value *values,
                            void *const *slots, const offramp_order *order,
                            const offramp_compute_options *options, uint32_t sequel);
/* Starts what this thread's constructs have held back. */
void offramp_start_held(void);
/* The same, and then does the wait that they have left out, if there is one. */
void offramp_settle(void);

/* For `drive`: queues a kernel. */
void offramp_launch(offramp_region *region, offramp_kernel *kernel,
                    const offramp_launch_request *request);

/* For `drive`, since version 2: queues a variant and returns 1. If the variant is optional and the
 * device cannot run it, this queues nothing and returns 0. */
int32_t offramp_launch_variant(offramp_region *region, offramp_variant *variant,
                               const offramp_variant_request *request);

/* For `drive`, since version 2 and before any launch: makes the carry at least so large. */
void offramp_reserve_carry(offramp_region *region, uint64_t bytes);

/* For `drive`: waits for the kernels so far and returns the word at `offset` in the carry. */
uint64_t offramp_fetch(offramp_region *region, uint64_t offset);

#ifdef __cplusplus
}
#endif

#endif
