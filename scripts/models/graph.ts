import { onnx } from "onnx-proto";

const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;

type Data = Float32Array | Uint8Array | Int8Array | BigInt64Array;
type Attributes = Record<string, number | { float: number }>;

/** Collects an ONNX graph. Values are passed around by name; an operator such as `com.microsoft.X` names its domain. */
export class GraphWriter {
  private readonly nodes: onnx.INodeProto[] = [];
  private readonly constants: onnx.ITensorProto[] = [];
  private readonly outputs: onnx.IValueInfoProto[] = [];

  constant(data: Data, dims = [data.length]): string {
    const name = `c${this.constants.length}`;
    const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.constants.push({ name, dims, dataType: dataTypeOf(data), rawData });
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  node(operator: string, inputs: string[], attributes: Attributes = {}): string {
    return this.nodeWithOutputs(1, operator, inputs, attributes)[0] as string;
  }

  nodeWithOutputs(count: number, operator: string, input: string[], attributes: Attributes = {}): string[] {
    const output = Array.from({ length: count }, (_, index) => `n${this.nodes.length}_${index}`);
    const attribute = Object.entries(attributes).map(([name, value]) =>
      typeof value === "number"
        ? { name, type: AttributeType.INT, i: value }
        : { name, type: AttributeType.FLOAT, f: value.float },
    );
    const path = operator.split(".");
    this.nodes.push({ opType: path.pop(), domain: path.join("."), input, output, attribute });
    return output;
  }

  /** Gives a value the name under which it leaves the graph. */
  output(name: string, value: string, elemType: number = DataType.FLOAT): void {
    this.nodes.push({ opType: "Identity", input: [value], output: [name] });
    this.outputs.push({ name, type: { tensorType: { elemType } } });
  }

  /** The graph so far. Its one input has a row for each token of one text: an id, or `width` floats. */
  finish(input: string, width?: number): onnx.IModelProto {
    const dim = [{ dimValue: 1 }, { dimParam: "tokens" }, ...(width ? [{ dimValue: width }] : [])];
    return {
      irVersion: 8,
      opsetImport: [{ version: 17 }, { domain: "com.microsoft", version: 1 }],
      graph: {
        name: "graph",
        node: [...this.nodes],
        initializer: [...this.constants],
        input: [
          { name: input, type: { tensorType: { elemType: width ? DataType.FLOAT : DataType.INT64, shape: { dim } } } },
        ],
        output: [...this.outputs],
      },
    };
  }
}

function dataTypeOf(data: Data): number {
  if (data instanceof Float32Array) return DataType.FLOAT;
  if (data instanceof BigInt64Array) return DataType.INT64;
  return data instanceof Int8Array ? DataType.INT8 : DataType.UINT8;
}
