export { countSkillsIn, type Folder, listFolders, removableFolders } from "../catalog/folders";
