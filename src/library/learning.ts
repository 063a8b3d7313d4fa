export { learn } from "../doctor/doctor";
export { type LearnedSkill, learnedSkills, updateCounts } from "../usage/learning/update-counts";
