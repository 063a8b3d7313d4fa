export { type Folder, listFolders } from "../catalog/folders";
