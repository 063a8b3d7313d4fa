export { countSkillsIn, listFolders, removableFolders } from "../catalog/folders";
