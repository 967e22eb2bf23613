// The build bundles this file. The package is 145 MB, of which Node needs a tenth.
export { env, InferenceSession, Tensor } from "onnxruntime-web";
