import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileReader;
import java.io.FileWriter;
import java.io.InputStreamReader;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import weka.associations.Associator;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.ASSearch;
import weka.attributeSelection.AttributeSelection;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.clusterers.Clusterer;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.filters.Filter;

/**
 * Times one job in Weka, warm, and prints its seconds and its answer. Schemes need their full names.
 *
 *   read       FILE                            rows
 *   write      FILE
 *   filter     FILE  SCHEME  [no-class]        a checksum of the table that comes out
 *   fit        FILE  SCHEME
 *   classify   FILE  SCHEME                    errors in 10 folds, after a fit on all rows, as in the Explorer
 *   compare    FILE  RUNS  SCHEME...           errors in all the runs of 10 folds
 *   associate  FILE  SCHEME
 *   cluster    FILE  SCHEME
 *   select     FILE  EVALUATOR  SEARCH         a checksum of the chosen attributes
 *   several    FILE                            the jobs on standard input, one a line, with tabs and without FILE
 */
public class Timer {
    public static void main(String[] args) throws Exception {
        Instances data = args[0].equals("read") ? null : read(args[1]);
        if (!args[0].equals("several")) {
            time(job(args, data), 1.5);
            return;
        }
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) {
            String[] words = line.replaceFirst("\t", "\t\t").split("\t");
            words[1] = args[1];
            time(job(words, data), 0.5);
        }
    }

    static void time(Callable<Object> job, double enough) throws Exception {
        double best = Double.MAX_VALUE, spent = 0;
        Object answer = null;
        // The first run pays for Java's compiler and for fresh memory, so all but long jobs get at least two more.
        for (int run = 0; run < 30 && spent < (run < 3 ? enough * 20 / 3 : enough); run++) {
            long start = System.nanoTime();
            answer = job.call();
            double seconds = (System.nanoTime() - start) / 1e9;
            best = Math.min(best, seconds);
            spent += seconds;
        }
        System.out.println(best + " " + (answer instanceof Instances table ? checksum(table) : answer));
    }

    /** As in filters.py. */
    static double checksum(Instances data) {
        double sum = 0;
        for (int i = 0; i < data.numInstances(); i++) {
            Instance row = data.instance(i);
            double cells = 1;
            for (int j = 0; j < data.numAttributes(); j++) {
                boolean isText = data.attribute(j).isString();
                double size = row.isMissing(j) ? 0.5 : isText ? row.stringValue(j).length() : Math.abs(row.value(j));
                cells += (1 + j % 5) * size;
            }
            sum += (1 + i % 7) * row.weight() * cells;
        }
        return sum;
    }

    static Callable<Object> job(String[] args, Instances data) {
        return () -> {
            switch (args[0]) {
                case "read":
                    return (double) read(args[1]).numInstances();
                case "write":
                    try (BufferedWriter out = new BufferedWriter(new FileWriter(args[1] + ".copy"))) {
                        out.write(new Instances(data, 0).toString());
                        for (int i = 0; i < data.numInstances(); i++) out.write(data.instance(i) + "\n");
                    }
                    break;
                case "filter":
                    Filter filter = make(Filter.class, args[2]);
                    data.setClassIndex(args.length > 3 ? -1 : data.numAttributes() - 1);
                    filter.setInputFormat(data);
                    return Filter.useFilter(data, filter);
                case "fit":
                    make(Classifier.class, args[2]).buildClassifier(data);
                    break;
                case "classify":
                    make(Classifier.class, args[2]).buildClassifier(data);
                    return errors(args[2], data, 1);
                case "compare":
                    double errors = 0;
                    for (int run = 1; run <= Integer.parseInt(args[2]); run++)
                        for (int s = 3; s < args.length; s++) errors += errors(args[s], data, run);
                    return errors;
                case "associate":
                    data.setClassIndex(-1);
                    make(Associator.class, args[2]).buildAssociations(data);
                    break;
                case "cluster":
                    data.setClassIndex(-1);
                    make(Clusterer.class, args[2]).buildClusterer(data);
                    break;
                case "select":
                    AttributeSelection selection = new AttributeSelection();
                    selection.setEvaluator(make(ASEvaluation.class, args[2]));
                    selection.setSearch(make(ASSearch.class, args[3]));
                    selection.SelectAttributes(data);
                    // A ranking's ties come in any order, so its scores are compared.
                    if (args[3].endsWith("Ranker")) {
                        return Arrays.stream(selection.rankedAttributes()).mapToDouble(pair -> pair[1]).sum();
                    }
                    // The first ten, in any order. The class comes last.
                    int[] chosen = selection.selectedAttributes();
                    return Arrays.stream(chosen).limit(Math.min(10, chosen.length - 1)).mapToDouble(Math::sqrt).sum();
                default:
                    throw new IllegalArgumentException("unknown job " + args[0]);
            }
            return Double.NaN;
        };
    }

    static double errors(String scheme, Instances data, int seed) throws Exception {
        Evaluation result = new Evaluation(data);
        result.crossValidateModel(make(Classifier.class, scheme), data, 10, new Random(seed));
        return data.classAttribute().isNominal() ? result.incorrect() : result.meanAbsoluteError();
    }

    static Instances read(String path) throws Exception {
        try (BufferedReader in = new BufferedReader(new FileReader(path))) {
            Instances data = new Instances(in);
            data.setClassIndex(data.numAttributes() - 1);
            return data;
        }
    }

    static <T> T make(Class<T> kind, String scheme) throws Exception {
        String[] words = Utils.splitOptions(scheme);
        return kind.cast(Utils.forName(kind, words[0], Arrays.copyOfRange(words, 1, words.length)));
    }
}
