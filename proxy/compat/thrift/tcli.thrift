// The part of TCLIService that Sluice speaks: HiveServer2's protocol, with Databricks' fields from 1281 on.
// Only numbers and types travel, so messages of one shape share a struct here, and fields that are not read are left
// out. No service is declared: its generated code would block a thread for each call, and is slow to compile.
namespace cpp sluice.proxy.tcli

enum StatusCode { OK = 0, FAILED = 3 }
enum OperationType { STATEMENT = 0, CATALOGS = 2, SCHEMAS = 3, TABLES = 4, COLUMNS = 6 }
enum OperationState { RUNNING = 1, FINISHED = 2, CANCELED = 3, FAILED = 5 }
enum RowFormat { ARROW = 0, COLUMNS = 1 }
enum TypeId {
  BOOLEAN = 0, TINYINT = 1, SMALLINT = 2, INT = 3, BIGINT = 4, FLOAT = 5, DOUBLE = 6, STRING = 7, TIMESTAMP = 8,
  BINARY = 9, ARRAY = 10, MAP = 11, STRUCT = 12, DECIMAL = 15, VOID = 16, DATE = 17
}

struct Identifier {
  1: binary guid
  2: binary secret
}
struct SessionHandle { 1: Identifier id }
struct OperationHandle {
  1: Identifier id
  2: i32 type
  3: bool has_result
}

// Requests

struct InitialNamespace {
  1: string catalog
  2: string schema
}
struct OpenSession {
  4: map<string, string> configuration
  1284: InitialNamespace initial_namespace
}
struct CloseSession { 1: SessionHandle session }

struct DirectResultsWanted {
  1: i64 max_rows
  2: i64 max_bytes
}
struct ArrowTypes {
  1: bool timestamps
  2: bool decimals
  3: bool nested
}
struct ParameterValue {
  1: optional string text
  2: optional double number
  3: optional bool truth
}
struct Parameter {
  2: string name
  3: string type
  4: optional ParameterValue value
}
struct ExecuteStatement {
  1: SessionHandle session
  2: string statement
  3: map<string, string> configuration
  4: bool run_async
  5: i64 timeout_seconds
  1281: optional DirectResultsWanted direct
  1282: bool reads_arrow
  1286: ArrowTypes arrow_types
  1287: i64 row_limit
  1288: list<Parameter> parameters
}

// GetCatalogs, GetSchemas, GetTables and GetColumns. A field whose type on the wire is another is skipped.
struct ListObjects {
  1: SessionHandle session
  2: string catalog
  3: string schema
  4: string table
  5: string column
  1281: optional DirectResultsWanted direct
}
// What GetTables has in place of a column.
struct TableTypes { 5: list<string> types }

// FetchResults. GetOperationStatus, GetResultSetMetadata, CancelOperation and CloseOperation have only the handle.
struct UseOperation {
  1: OperationHandle operation
  2: i32 orientation
  3: i64 max_rows
  4: i16 fetch_type
  1281: i64 max_bytes
  1282: optional i64 first_row
}

// Replies. Each starts with a status, so `Done` can stand for any of them after a failure.

struct Status {
  1: StatusCode code
  2: optional list<string> notes
  3: optional string sql_state
  5: optional string message
  6: optional string display_message
}
struct Done { 1: Status status }

struct SessionOpened {
  1: Status status
  2: i32 protocol_version
  3: optional SessionHandle session
  1285: bool has_catalogs
}

struct OperationStatus {
  1: Status status
  2: optional OperationState state
  3: optional string sql_state
  5: optional string message
  9: optional bool has_result
  1281: optional string display_message
}

struct Qualifier { 1: i32 value }
struct Qualifiers { 1: map<string, Qualifier> by_name }
struct PrimitiveType {
  1: TypeId id
  2: optional Qualifiers qualifiers
}
struct TypeEntry { 1: PrimitiveType primitive }
struct TypeDescription { 1: list<TypeEntry> entries }
struct ColumnDescription {
  1: string name
  2: TypeDescription type
  3: i32 position
}
struct Schema { 1: list<ColumnDescription> columns }
struct ResultMetadata {
  1: Status status
  2: optional Schema schema
  1281: optional RowFormat format
  1282: optional bool is_compressed
  1283: optional binary arrow_schema
}

// `nulls` has a bit for each row, lowest first.
struct Booleans { 1: list<bool> values, 2: binary nulls }
struct Bytes { 1: list<i8> values, 2: binary nulls }
struct Shorts { 1: list<i16> values, 2: binary nulls }
struct Ints { 1: list<i32> values, 2: binary nulls }
struct Longs { 1: list<i64> values, 2: binary nulls }
struct Doubles { 1: list<double> values, 2: binary nulls }
struct Strings { 1: list<binary> values, 2: binary nulls }
// Exactly one is set.
struct Column {
  1: optional Booleans booleans
  2: optional Bytes bytes
  3: optional Shorts shorts
  4: optional Ints ints
  5: optional Longs longs
  6: optional Doubles doubles
  7: optional Strings strings
  8: optional Strings binaries
}
struct ArrowBatch {
  1: binary bytes
  2: i64 row_count
}
struct RowSet {
  1: i64 first_row
  2: list<Done> rows  // Required, and always empty.
  3: optional list<Column> columns
  1281: optional list<ArrowBatch> batches
}
struct Fetched {
  1: Status status
  2: optional bool has_more
  3: optional RowSet rows
  1281: optional ResultMetadata metadata
}

struct DirectResults {
  1: OperationStatus status
  2: optional ResultMetadata metadata
  3: optional Fetched rows
  4: optional Done closed
}
struct OperationStarted {
  1: Status status
  2: optional OperationHandle operation
  1281: optional DirectResults direct
}
