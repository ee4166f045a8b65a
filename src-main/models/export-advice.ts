import { extname } from 'node:path'
import { packagePath } from '../compute/locations.ts'
import type { ModelFile } from './runtime.ts'

const asCommand = packagePath('resources', 'model-command', 'serve_sklearn.py')

const exporter = packagePath('resources', 'model-command', 'export_sklearn.py')

export const sklearnExportLines = (pickle: string): string => `  import joblib, runpy
  export = runpy.run_path(${JSON.stringify(exporter)})["export"]
  # X is the data frame or array that the model was trained on. Its numbers are exported as float32.
  export(joblib.load(${JSON.stringify(pickle)}), X, "model.onnx")`

/** Formats that only their own library can open, each with the lines that turn it into one that Winnow reads. */
const kinds: { extensions: string[]; start?: RegExp; advice(name: string): string }[] = [
  {
    extensions: ['.pt', '.pth', '.ckpt'],
    advice: () => `is a PyTorch file, which needs Python. Export it to ONNX there:

  import torch
  model.eval()
  torch.onnx.export(model, (example_rows,), "model.onnx", input_names=["input"], dynamic_axes={"input": {0: "rows"}})`,
  },
  {
    extensions: ['.pkl', '.pickle', '.joblib', '.sav'],
    start: /^80 0[2-5]/,
    advice: (
      name,
    ) => `is a Python pickle, which only Python can open. Export it there (pip install skl2onnx onnxruntime):

${sklearnExportLines(name)}

Or wrap it as it is, with the command: python "${asCommand}" "${name}"`,
  },
  {
    extensions: ['.h5', '.hdf5', '.keras'],
    start: /^89 48 44 46/,
    advice: (name) => `is a Keras file, which needs Python. Export it to ONNX there (Keras 3.8 or later):

  import keras
  model = keras.models.load_model(${JSON.stringify(name)})
  model(X[:1])  # Keras exports a model only after it has been called.
  model.export("model.onnx", format="onnx")`,
  },
  {
    extensions: [],
    start: /^62 69 6e 66/,
    advice: (name) => `is in XGBoost's old binary format. Save it as JSON, with a version before 3.1:

  import xgboost
  xgboost.Booster(model_file=${JSON.stringify(name)}).save_model("model.json")`,
  },
  {
    extensions: ['.rds', '.rdata', '.rda'],
    advice: () => 'is an R file, which only R can open: wrap it as a command that runs Rscript.',
  },
]

export function exportAdvice({ name, bytes }: ModelFile): string | null {
  const start = Array.from(bytes.subarray(0, 4), (byte) => byte.toString(16).padStart(2, '0')).join(' ')
  const extension = extname(name).toLowerCase()
  const kind =
    kinds.find(({ extensions }) => extensions.includes(extension)) ??
    kinds.find((other) => other.start?.test(start))
  return kind ? `${name} ${kind.advice(name)}` : null
}
