export { addDir, addPins, pinNames, removeDir, removePins, setEmbedder } from "../catalog/settings";
export { configPath, readConfig as readSettings } from "../store/config";
